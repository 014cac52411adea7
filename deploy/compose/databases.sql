-- Run once, on an empty volume. Neither Nightshift nor Temporal can connect to the other's databases.
\getenv nightshift_password NIGHTSHIFT_DB_PASSWORD
\getenv temporal_password TEMPORAL_DB_PASSWORD

CREATE ROLE nightshift LOGIN PASSWORD :'nightshift_password';
CREATE ROLE temporal LOGIN PASSWORD :'temporal_password';

CREATE DATABASE nightshift OWNER nightshift;
CREATE DATABASE temporal OWNER temporal;
CREATE DATABASE temporal_visibility OWNER temporal;
REVOKE ALL ON DATABASE nightshift, temporal, temporal_visibility FROM PUBLIC;
