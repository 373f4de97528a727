/** Not API: it may change in any release. */
@NullMarked
package dev.sessioncontrol.grok.internal;

import org.jspecify.annotations.NullMarked;
