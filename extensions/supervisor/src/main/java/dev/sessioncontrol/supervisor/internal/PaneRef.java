package dev.sessioncontrol.supervisor.internal;

/**
 * Identifies one tmux pane, also after its server has been restarted.
 *
 * @param pid of the pane's first process, because a restarted server gives out the same pane ids
 *     again
 */
record PaneRef(String socket, String id, long pid) {}
