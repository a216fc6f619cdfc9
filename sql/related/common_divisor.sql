create macro common_divisor(numbers) as
list_reduce(numbers, lambda divisor, n: gcd(divisor, n)); -- noqa: PRS

comment on macro common_divisor is 'The greatest common divisor of a list of whole numbers';
