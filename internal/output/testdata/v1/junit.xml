<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="regress" tests="1" failures="1" errors="0" skipped="0" time="0">
    <testcase name="a" classname="regress" time="0">
      <failure type="changed" message="59.93x the limit (ssim &gt;= 0.4, color &lt;= 2); ssim 0.1972; worst region ssim 0.118, color 119.9">FAIL  a against golden: 59.93x the limit (ssim &gt;= 0.4, color &lt;= 2); ssim 0.1972; worst region ssim 0.118, color 119.9&#xA;      4 of 4 regions fail; the worst, as X,Y,WxH:&#xA;      0,24,32x24: ssim 0.118, color 119.9, 768 pixels differ&#xA;      0,0,32x24: ssim 0.