"""``leafwise self-test``: the whole job on a small table, compared with known answers."""
