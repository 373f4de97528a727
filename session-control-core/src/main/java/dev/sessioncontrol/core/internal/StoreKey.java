package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;

/** The conversations that one attempt's lock key covers. */
record StoreKey(HarnessId harness, String lockKey) {}
