/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.copilot.internal;

import org.jspecify.annotations.NullMarked;
