/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.server.internal;

import org.jspecify.annotations.NullMarked;
