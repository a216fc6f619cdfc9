-- A class is `org.shop.cart.Item` to one tool and `src/org/shop/cart/Item.java` to another.
create macro module_key(module) as array_to_string(
    regexp_split_to_array(
        regexp_replace(lower(module), '\.(java|class|py|c|h|cc|[ch]pp|cs|[jt]sx?|go|rs|rb)$', ''),
        '[./\\:]+'
    )[-3:],
    '.'
);

comment on macro module_key is -- noqa: PRS
'The end of a module''s name, as any tool would spell it';
