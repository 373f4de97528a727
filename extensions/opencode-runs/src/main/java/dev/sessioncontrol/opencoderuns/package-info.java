/**
 * Persistent OpenCode runs on one shared server. Start at {@link
 * dev.sessioncontrol.opencoderuns.OpenCodeRuns}.
 */
@NullMarked
package dev.sessioncontrol.opencoderuns;

import org.jspecify.annotations.NullMarked;
