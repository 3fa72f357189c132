"""The steps of a simulation study: simulate, evaluate, summarise, fit."""
