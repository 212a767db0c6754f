"""The records that pass between stages. They hold data and depend on no stage."""
