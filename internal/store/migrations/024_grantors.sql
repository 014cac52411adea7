-- A job's grantor is the schedule or trigger whose run_as it runs under. That of a run is its source_id. A follow-up or
-- a subagent keeps its own record, because the job that it comes from can be deleted.
ALTER TABLE jobs ADD inherited_grantor uuid;
-- How often the grantor has been narrowed or withdrawn since the job started.
ALTER TABLE jobs ADD grant_edits integer NOT NULL DEFAULT 0;

CREATE FUNCTION grantor(source text, source_id uuid, inherited uuid) RETURNS uuid LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN source IN ('schedule', 'trigger') THEN source_id ELSE inherited END
$$;

-- A trigger fills the column in, so a process of an earlier release does that too during a rolling upgrade.
CREATE FUNCTION inherit_grantor() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    SELECT grantor(source, source_id, inherited_grantor) INTO NEW.inherited_grantor FROM jobs WHERE id = coalesce(NEW.parent_id, NEW.source_id);
    IF NOT FOUND THEN
        -- The first job of the chain has been deleted, so another of its follow-ups is asked.
        SELECT inherited_grantor INTO NEW.inherited_grantor FROM jobs WHERE source_id = NEW.source_id AND inherited_grantor IS NOT NULL LIMIT 1;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER inherit_grantor BEFORE INSERT ON jobs FOR EACH ROW WHEN (NEW.source IN ('follow_up', 'subagent')) EXECUTE FUNCTION inherit_grantor();
