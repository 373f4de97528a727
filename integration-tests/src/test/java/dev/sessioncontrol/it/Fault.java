package dev.sessioncontrol.it;

/** What goes wrong during a round of the fault run on real stores. */
enum Fault {
  NONE,
  /** The time runs out. */
  TIMEOUT,
  /** The calling thread is interrupted. */
  INTERRUPT,
  /** Another thread closes the control. */
  CLOSE,
  /** Something else kills the harness's process. */
  KILL_DOOR,
  /** The command-line tool's process group gets SIGINT, as from a terminal. */
  CTRL_C,
  /** The command-line tool's process group gets SIGKILL. */
  KILL_CALLER,
  /** Another program holds the store's write lock, at times past the timeout. */
  LOCK,
  /** The database is replaced by a copy, between the last look at it and the call. */
  REPLACED,
  /** Another control makes the same change at the same time. */
  RIVAL,
  /** Another program adds a turn to a neighbour meanwhile. */
  NEIGHBOUR_IS_USED,
  /** Another program adds a turn to the first target after its plan was made. */
  USED_SINCE_PLAN
}
