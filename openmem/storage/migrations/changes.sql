ALTER TABLE sessions ADD COLUMN judged_turn INTEGER NOT NULL DEFAULT 0;    -- Its turns up to this one were judged
ALTER TABLE sessions ADD COLUMN judged_memory INTEGER NOT NULL DEFAULT 0;  -- against the memories up to this one.

-- A doubt quotes a turn, and goes with those words. `doubt_turn` stays, for a rewind to find.
CREATE TRIGGER turns_doubt_update AFTER UPDATE OF text ON turns BEGIN
    UPDATE memories SET doubt = NULL, doubted_at = NULL
    WHERE doubt_turn = old.id AND doubt NOT NULL AND NOT instr(new.text, doubt);
END;
