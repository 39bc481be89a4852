<?xml version="1.0" encoding="UTF-8"?>
<!--
  A saving matrix: keeps the size until much is live and collection is costly. It never shrinks.
  These numbers are jheft's own. M2 was published as a description and a plot, without numbers. They are derived
  from jikes.xml: from 15% of time in GC and 60% live, the factors are the same; elsewhere they are 1.
-->
<policy name="m2" version="1">
  <heap strategy="matrix">
    <matrix live-ratios="    0%  10%  30%  60%  80% 100%">
      <row gc-share="0%">  1.00 1.00 1.00 1.00 1.00 1.00</row>
      <row gc-share="1%">  1.00 1.00 1.00 1.00 1.00 1.00</row>
      <row gc-share="2%">  1.00 1.00 1.00 1.00 1.00 1.00</row>
      <row gc-share="7%">  1.00 1.00 1.00 1.00 1.00 1.00</row>
      <row gc-share="15%"> 1.00 1.00 1.00 1.25 1.35 1.30</row>
      <row gc-share="40%"> 1.00 1.00 1.00 1.30 1.50 1.50</row>
      <row gc-share="100%">1.00 1.00 1.00 1.30 1.50 1.50</row>
    </matrix>
  </heap>
</policy>
