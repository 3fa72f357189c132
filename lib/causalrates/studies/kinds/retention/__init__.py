"""Retention studies: how often a confidence set keeps each DAG, as in paper B."""
