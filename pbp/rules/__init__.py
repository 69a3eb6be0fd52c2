"""What the rule systems share. Pure: no clock, network, database or global random."""
