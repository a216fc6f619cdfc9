-- Table 1 of Hosseini et al. (2016), for the release whose schema is in use.
select
    current_schema() as dataset,
    count(*) as rows,  -- noqa: RF04
    count_if(prepared.defective)::bigint as defective,
    100 * avg(prepared.defective::integer) as defective_percent,
    sum(prepared.loc)::bigint as loc
from prepared;
