/** The orchestrator's store and doors. Not public API. */
@NullMarked
package dev.sessioncontrol.orchestrator.internal;

import org.jspecify.annotations.NullMarked;
