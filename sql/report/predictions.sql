select * exclude (experiment)
from main.experiment_predictions
where experiment = $1
order by dataset, method, repeat, row_id;
