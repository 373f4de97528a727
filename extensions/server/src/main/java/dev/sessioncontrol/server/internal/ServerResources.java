package dev.sessioncontrol.server.internal;

import java.time.Duration;

/** What all of a server's transports share: its limits, its threads and its memory. */
public record ServerResources(
    int maxConnections,
    Duration transferTimeout,
    Duration lobbyGrace,
    Workers workers,
    Memory memory) {}
