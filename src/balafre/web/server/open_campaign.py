from balafre.table.digests import key_of as key_of
