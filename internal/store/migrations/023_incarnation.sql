-- What stands in for the timeline on a hosted server that hides its own or never changes it.
ALTER TABLE continuity ADD incarnation text;
