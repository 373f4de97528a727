/** The formats of an export. Not API. */
@NullMarked
package dev.sessioncontrol.history.internal;

import org.jspecify.annotations.NullMarked;
