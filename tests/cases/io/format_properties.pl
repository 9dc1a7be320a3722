% What holds of format/3 for random templates and arguments.

main :-
    set_random(seed(1)),
    forall(member(Property, [text_or_error, integers_read_back, floats_read_back, columns_line_up]),
           (   between(1, 500, _), \+ call(Property)
           ->  writeln(failed(Property))
           ;   writeln(Property)
           )).

some(Most, Choices, Items) :-
    random_between(0, Most, Count),
    findall(Item, ( between(1, Count, _), random_member(Item, Choices) ), Items).

text_or_error :-
    atom_chars('~~~~~~~~0239*`:adDefgiNnpqrRsct|+wWké\n', Characters),
    some(8, Characters, Template),
    some(3, [0, -1, 7, 40, 1.5, -0.0, 1.0e300, 123456789012345678901234567890, a, 'é b', "s", [], [0'a], f(_), _], Values),
    atom_chars(Atom, Template),
    catch(( format(string(Text), Atom, Values), string(Text) ), error(_, _), true).

integers_read_back :-
    random_between(0, 90, Bits), Limit is 1 << Bits, random_between(0, Limit, N), random_between(2, 36, Radix),
    format(atom(InRadix), '~d\'~*r', [Radix, Radix, N]),
    atom_number(InRadix, N),
    Negative is -N,
    format(atom(Grouped), '~D', [Negative]),
    atomic_list_concat(Groups, ',', Grouped), atomic_list_concat(Groups, Digits), atom_number(Digits, Negative).

floats_read_back :-
    random_between(-300, 300, Exponent),
    Float is (random_float - 0.5) * 10.0 ** Exponent,
    forall(member(Template, ['~16e', '~330f']), ( format(atom(Text), Template, [Float]), atom_number(Text, Float) )).

columns_line_up :-
    some(9, [a, é, ' '], Characters), atom_chars(Atom, Characters), atom_length(Atom, Length),
    random_between(0, 12, Width),
    random_member(Template, ['~t~w~*|', '~w~t~*+', '~`-t~w~`.t~*|', '~w~*|']),
    format(atom(Text), Template, [Atom, Width]),
    atom_length(Text, Total), Total =:= max(Length, Width),
    sub_atom(Text, _, _, _, Atom).
