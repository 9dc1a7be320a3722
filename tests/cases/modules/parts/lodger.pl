:- prolog_load_context(module, Module), assertz(lodger(Module)).
