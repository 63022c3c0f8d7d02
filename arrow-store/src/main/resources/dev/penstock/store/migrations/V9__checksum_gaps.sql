-- The byte ranges that a checksum leaves out because the load did not read them, as 'offset+length,...'. NULL for none.
ALTER TABLE loaded_files ADD COLUMN checksum_gaps TEXT;
ALTER TABLE loads ADD COLUMN checksum_gaps TEXT;
