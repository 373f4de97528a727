/** OpenClaw's stores and its doors. Not an API: anything here may change. */
@NullMarked
package dev.sessioncontrol.openclaw.internal;

import org.jspecify.annotations.NullMarked;
