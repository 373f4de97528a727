/**
 * Codex's store and doors. Codex calls a conversation a thread, and its transcript file a rollout.
 * Not an API: anything here may change.
 */
@NullMarked
package dev.sessioncontrol.codex.internal;

import org.jspecify.annotations.NullMarked;
