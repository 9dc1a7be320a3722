:- include('../support').

main :-
    forall(member(Text,
                  [ '2024-02-29', '20240229T123001Z', '2024-02-29 12:30:01.25+01:00', '2006-W49-5', '2006-342',
                    'Thu, 29 Feb 2024 12:00:00 GMT', '2024-13-01', '2024-02-29T25:00Z'
                  ]),
           show(parse_time(Text, _, _))),
    show(day_of_the_year(date(2024, 3, 1), _)).
