create macro log_choose(n, k) as lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

comment on macro log_choose is -- noqa: PRS
'The logarithm of the number of ways to choose k of n';
