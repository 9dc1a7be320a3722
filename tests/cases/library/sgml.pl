% The quoting, names and numbers of XML.

:- use_module(library(sgml)).

main :-
    set_stream(user_output, encoding(utf8)),
    forall(member(Goal,
                  [ xml_quote_cdata('a<b>&"\xE9\', _), xml_quote_attribute('"a"', _, utf8), xml_quote_cdata(12, _),
                    xml_quote_cdata(a, _, ebcdic), xml_name('a:b-1'), xml_name('1a'),
                    iri_xml_namespace('http://a/b/1c', _, _), xsd_number_string(_, "-.5e1"),
                    xsd_number_string(_, "0x1"), xsd_number_string(1250.0, _), xml_is_dom(element(a, [k=v], [text])),
                    xml_is_dom(element(a, b, c))
                  ]),
           show(Goal)).

show(Goal) :-
    (   catch(( Goal, Result = Goal ), error(Result, _), true)
    ->  writeq(Result), nl
    ;   writeln(no)
    ).
