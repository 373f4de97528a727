/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.gemini.internal;

import org.jspecify.annotations.NullMarked;
