PHP_ARG_ENABLE([planted], [whether to enable planted], [AS_HELP_STRING([--enable-planted], [Enable planted])])
if test "$PHP_PLANTED" != "no"; then
  PHP_NEW_EXTENSION([planted], [planted.c], [$ext_shared], [], [-std=gnu23])
fi
