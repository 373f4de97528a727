/** The adapter for the supercode orchestrator. */
@NullMarked
package dev.sessioncontrol.orchestrator;

import org.jspecify.annotations.NullMarked;
