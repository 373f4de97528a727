package dev.sessioncontrol.supervisor.internal;

/**
 * One pane, for good.
 *
 * @param pid of the pane's first process. A restarted server gives out the same pane ids again.
 */
record PaneRef(String socket, String id, long pid) {}
