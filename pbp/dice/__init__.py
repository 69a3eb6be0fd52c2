"""The pbp1 key chain, receipts and their verifier."""
