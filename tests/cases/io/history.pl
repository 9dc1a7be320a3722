% The history of library(readline) goes to a file and comes back.

main :-
    forall(member(Line, [one, one, "two words", one]), ( rl_add_history(Line) -> writeln(added) ; writeln(repeated) )),
    tmp_file(history, File),
    rl_write_history(File),
    rl_read_history(File),
    rl_write_history(File),
    read_file_to_string(File, Text, []),
    write(Text),
    delete_file(File),
    catch(rl_read_history(File), error(existence_error(Kind, _), _), writeln(Kind)),
    catch(rl_add_history(f(x)), error(Error, _), writeln(Error)).
