# Adds four other tools to the shipped `robustness` study, and all twenty worlds to `calibration`.
# The tables in docs/recovery.md come from it. The first run installs the tools, and needs a network.
paper:
  studies:
    robustness:
      methods:
        textbook-auto: {model: textbook, means: auto}
        gies: {peer: gies}
        boss: {peer: boss}
        flop: {peer: flop}
        ut-igsp: {peer: ut-igsp}
    calibration:
      worlds:
        named: {preset: all}
