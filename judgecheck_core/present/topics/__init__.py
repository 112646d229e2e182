"""For each topic: its sentences, tables and charts. `present/outline.py` lists the topics."""
