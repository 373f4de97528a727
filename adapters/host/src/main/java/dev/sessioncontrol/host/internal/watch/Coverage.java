package dev.sessioncontrol.host.internal.watch;

/** How many of a store's changes a watch learns of without listing it. */
enum Coverage {
  ALL,
  MOST,
  NONE
}
