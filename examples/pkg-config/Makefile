DCC = $(shell pkg-config --variable=dcc dcc)
CFLAGS += $(shell pkg-config --cflags dcc)
LDLIBS += $(shell pkg-config --libs dcc)

main: main.o horner.o

main.o: horner.h

horner.o horner.h &: horner.cpp
	$(DCC) horner.cpp -o horner.o --header horner.h -MMD -MP -MT horner.o -MT horner.h

-include horner.d
