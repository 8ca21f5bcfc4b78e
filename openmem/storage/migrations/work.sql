-- A project's share of OPENMEM.md, without reading other projects' memories.
CREATE INDEX memories_of_project_by_importance ON memories (project, importance, said_at) WHERE superseded_by IS NULL;
CREATE INDEX memories_of_project_by_time ON memories (project, said_at) WHERE superseded_by IS NULL;

CREATE INDEX turns_succeeded ON turns (session) WHERE role = 'success';

ALTER TABLE embedder ADD COLUMN sketch_mark INTEGER;  -- New with each sketch, so that a server can keep them.
