/** The adapter for OpenClaw. */
@NullMarked
package dev.sessioncontrol.openclaw;

import org.jspecify.annotations.NullMarked;
