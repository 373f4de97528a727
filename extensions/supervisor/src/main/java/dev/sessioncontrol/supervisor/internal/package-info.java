/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.supervisor.internal;

import org.jspecify.annotations.NullMarked;
