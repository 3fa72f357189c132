"""What we store: shards, provenance and fingerprints."""
