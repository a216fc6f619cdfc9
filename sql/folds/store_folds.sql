-- Of the view $1: $2 folds, $3 repeats, from the seed $4.
select * from main.leak_free_folds($1, $2, $3, $4)
order by repeat, row_id;
