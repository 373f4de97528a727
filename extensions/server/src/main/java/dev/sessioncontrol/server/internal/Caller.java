package dev.sessioncontrol.server.internal;

/** How far the sender of a call is trusted. */
public enum Caller {
  /** On stdio or the socket: the user that the server runs as. */
  OWNER,
  /** Has the token, and may not point the server at another folder or server. */
  OVER_HTTP
}
