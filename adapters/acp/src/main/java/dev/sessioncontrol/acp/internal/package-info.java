/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.acp.internal;

import org.jspecify.annotations.NullMarked;
