"""Who plays whom, and how strong their results show them to be."""
