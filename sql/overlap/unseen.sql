-- Follows split.sql. The test rows as their file has them, so that they can take its place.
create or replace view unseen as
select * from test.raw
where row_id in (
    select row_id from "dq split"
    where not is_seen_in_metrics
    except
    select row_id from "dq unchanged"
);
