package dev.sessioncontrol.server.internal;

import java.time.Duration;

/** The limits that a server's owner can set, and the grace of its lobbies. */
public record Limits(int maxConnections, Duration transferTimeout, Duration lobbyGrace) {}
